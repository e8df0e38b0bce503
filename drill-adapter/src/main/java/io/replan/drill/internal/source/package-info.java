/** Edits of what a scan reads: its files, or the SQL that it sends. */
@NullMarked
package io.replan.drill.internal.source;

import org.jspecify.annotations.NullMarked;
