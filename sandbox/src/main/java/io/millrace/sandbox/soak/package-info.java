/** Faults on purpose: proxies that misbehave, and a long run that ends in a comparison. */
@NullMarked
package io.millrace.sandbox.soak;

import org.jspecify.annotations.NullMarked;
