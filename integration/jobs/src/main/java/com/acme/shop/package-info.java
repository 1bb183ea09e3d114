/** The code under test of the guard's tests. */
@NullMarked
package com.acme.shop;

import org.jspecify.annotations.NullMarked;
