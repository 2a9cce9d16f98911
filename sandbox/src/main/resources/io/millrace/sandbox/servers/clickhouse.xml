<!-- It has no logger section, which would turn on chDB's trace logs. -->
<clickhouse>
  <listen_host>%s</listen_host>
  <http_port>%s</http_port>
  <timezone>UTC</timezone>
  <users_config>users.xml</users_config>
  <merge_tree>
    <!-- As on a server. chDB's own value is 0, which hides what inactive parts hold. -->
    <old_parts_lifetime>480</old_parts_lifetime>
  </merge_tree>
  <query_log>
    <database>system</database>
    <table>query_log</table>
  </query_log>
  <part_log>
    <database>system</database>
    <table>part_log</table>
  </part_log>
</clickhouse>
