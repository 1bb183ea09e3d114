/** Code for the suites that the guard is tried on. */
@NullMarked
package com.acme;

import org.jspecify.annotations.NullMarked;
