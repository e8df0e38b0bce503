/** Talks to Drill's REST server. Not part of the public API. */
@NullMarked
package io.replan.drill.internal.rest;

import org.jspecify.annotations.NullMarked;
