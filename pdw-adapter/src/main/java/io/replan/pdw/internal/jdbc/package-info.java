/** Talks to the server. Not part of the API. */
@NullMarked
package io.replan.pdw.internal.jdbc;

import org.jspecify.annotations.NullMarked;
