/** Shared by Replan's modules; not for users, and free to change. */
@NullMarked
package io.replan.internal;

import org.jspecify.annotations.NullMarked;
