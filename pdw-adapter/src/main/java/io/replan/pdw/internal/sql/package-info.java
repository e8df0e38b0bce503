/** T-SQL text, and where each part of a query lies in it. Not part of the API. */
@NullMarked
package io.replan.pdw.internal.sql;

import org.jspecify.annotations.NullMarked;
