/** Plans, rewrites, recipes and results, whatever the engine. */
@NullMarked
package io.replan;

import org.jspecify.annotations.NullMarked;
