/** A small retail pipeline. It knows nothing of planassert. */
@NullMarked
package com.example.retail;

import org.jspecify.annotations.NullMarked;
