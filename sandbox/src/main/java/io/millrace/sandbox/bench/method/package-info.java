/** How a workload is timed and reported, whatever its source. */
@NullMarked
package io.millrace.sandbox.bench.method;

import org.jspecify.annotations.NullMarked;
