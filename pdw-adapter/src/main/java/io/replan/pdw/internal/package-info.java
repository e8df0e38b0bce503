/** What is known about tables. Not part of the API. */
@NullMarked
package io.replan.pdw.internal;

import org.jspecify.annotations.NullMarked;
