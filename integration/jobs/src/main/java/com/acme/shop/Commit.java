package com.acme.shop;

/** Says which version of the code runs. */
public final class Commit {
  private static volatile boolean edited;

  private Commit() {}

  public static boolean edited() {
    return edited;
  }

  public static void edit(boolean on) {
    edited = on;
  }
}
