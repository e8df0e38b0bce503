/** Rewrites, carried out on T-SQL text. Not part of the API. */
@NullMarked
package io.replan.pdw.internal.edit;

import org.jspecify.annotations.NullMarked;
