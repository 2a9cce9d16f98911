# Flink with Millrace in /opt/millrace. Build the archive first: ./mvnw package -DskipTests
FROM flink:2.2-java17

USER root
ADD target/millrace-*.tar.gz /opt/
RUN mv /opt/millrace-* /opt/millrace \
 && ln -s /opt/millrace/bin/millrace /usr/local/bin/millrace \
 && install -d -o flink -g flink /flink-data
USER flink
