/** The immutable operator tree and its expressions. */
@NullMarked
package io.replan.model;

import org.jspecify.annotations.NullMarked;
