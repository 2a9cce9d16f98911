/** Millrace as a child process, driven through its commands as a user would. */
@NullMarked
package io.millrace.sandbox.launch;

import org.jspecify.annotations.NullMarked;
