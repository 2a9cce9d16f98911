package io.millrace.connectors.kafka.event;

import java.io.Serializable;
import java.util.List;

/**
 * The column of one field of an event.
 *
 * @param path the field's name, after those of the objects around it
 * @param declared whether a schema gave the type, so that a value of another is a dead letter
 */
public record EventColumn(String name, List<String> path, String type, boolean declared)
    implements Serializable {}
