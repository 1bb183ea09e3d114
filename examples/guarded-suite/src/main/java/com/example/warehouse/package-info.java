/** The jobs of a small warehouse. */
@NullMarked
package com.example.warehouse;

import org.jspecify.annotations.NullMarked;
