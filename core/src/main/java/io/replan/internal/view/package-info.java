/** Draws plans as graphs, and writes them as HTML, Mermaid or DOT. */
@NullMarked
package io.replan.internal.view;

import org.jspecify.annotations.NullMarked;
