/** Pictures of plans and tunings: an offline HTML page, Mermaid and DOT. */
@NullMarked
package io.replan.view;

import org.jspecify.annotations.NullMarked;
