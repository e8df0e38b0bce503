/** Plans of PDW, APS and Synapse dedicated pools: read, explained, rewritten and submitted. */
@NullMarked
package io.replan.pdw;

import org.jspecify.annotations.NullMarked;
