/** What must hold on the servers before a pipeline can run. */
@NullMarked
package io.millrace.job.check;

import org.jspecify.annotations.NullMarked;
