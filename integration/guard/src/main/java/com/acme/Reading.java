package com.acme;

import java.io.Serializable;

/** A value of a meter. */
public final class Reading implements Serializable {
  private static final long serialVersionUID = 1;

  private long meter;
  private long value;

  public static Reading of(long meter, long value) {
    Reading reading = new Reading();
    reading.meter = meter;
    reading.value = value;
    return reading;
  }

  public long getMeter() {
    return meter;
  }

  public void setMeter(long meter) {
    this.meter = meter;
  }

  public long getValue() {
    return value;
  }

  public void setValue(long value) {
    this.value = value;
  }
}
