/** The {@code replan} command: a thin layer over the library. */
@NullMarked
package io.replan.cli;

import org.jspecify.annotations.NullMarked;
