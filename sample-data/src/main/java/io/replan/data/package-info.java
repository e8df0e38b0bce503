/** TPC-H and TPC-DS as Parquet files with Drill views, and their queries in Drill's dialect. */
@NullMarked
package io.replan.data;

import org.jspecify.annotations.NullMarked;
