/** What a run found out about its baselines, as Markdown and JSON. */
@NullMarked
package io.github.planassert.internal.report;

import org.jspecify.annotations.NullMarked;
