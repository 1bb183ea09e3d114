package com.example;

import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;

@Aspect
public class Weaving {
  @Around("execution(String com.example.ProbeTest.greeting())")
  public String greeting() {
    return "woven";
  }
}
