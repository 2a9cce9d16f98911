# Flink with Millrace in /opt/millrace. Build the archive first: ./mvnw package -DskipTests
FROM flink:2.2-java17

USER root
# Flink stays on the image's Java, and the command line gets its own.
COPY --from=eclipse-temurin:25-jre /opt/java/openjdk /opt/java/25
ADD target/millrace-*.tar.gz /opt/
RUN mv /opt/millrace-* /opt/millrace \
 && printf '#!/bin/sh\nJAVA_HOME=/opt/java/25 exec /opt/millrace/bin/millrace "$@"\n' >/usr/local/bin/millrace \
 && chmod 755 /usr/local/bin/millrace \
 && install -d -o flink -g flink /flink-data
USER flink
