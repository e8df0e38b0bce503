<?xml version="1.0" encoding="utf-8"?>
<!-- A made-up plan in the form of EXPLAIN's output. No server produced it. -->
<dsql_query number_nodes="2" number_distributions="60">
  <sql>SELECT r.rider_id, r.fare, t.minutes
FROM dbo.trips t JOIN dbo.riders r ON t.rider_id = r.rider_id
WHERE t.minutes &gt; 30</sql>
  <dsql_operations total_cost="96" total_number_operations="5">
    <dsql_operation operation_type="RND_ID">
      <identifier>TEMP_ID_7</identifier>
    </dsql_operation>
    <dsql_operation operation_type="ON">
      <location permanent="false" distribution="AllDistributions"/>
      <sql_operations>
        <sql_operation type="statement">CREATE TABLE [tempdb].[dbo].[TEMP_ID_7] ([rider_id] INT NOT NULL, [minutes] INT)</sql_operation>
      </sql_operations>
    </dsql_operation>
    <dsql_operation operation_type="SHUFFLE_MOVE">
      <operation_cost cost="96" accumulative_cost="96" average_rowsize="8" output_rows="3000000"/>
      <source_statement>SELECT [T1_1].[rider_id] AS [rider_id], [T1_1].[minutes] AS [minutes] FROM [bikes].[dbo].[trips] AS T1_1 WHERE ([T1_1].[minutes] &gt; 30)</source_statement>
      <destination_table>[TEMP_ID_7]</destination_table>
      <shuffle_columns>rider_id;</shuffle_columns>
    </dsql_operation>
    <dsql_operation operation_type="RETURN">
      <location distribution="AllDistributions"/>
      <select>SELECT [T1_2].[rider_id] AS [rider_id], [T1_2].[fare] AS [fare], [T1_1].[minutes] AS [minutes] FROM [tempdb].[dbo].[TEMP_ID_7] AS T1_1 INNER JOIN [bikes].[dbo].[riders] AS T1_2 ON ([T1_1].[rider_id] = [T1_2].[rider_id])</select>
    </dsql_operation>
    <dsql_operation operation_type="ON">
      <location permanent="false" distribution="AllDistributions"/>
      <sql_operations>
        <sql_operation type="statement">DROP TABLE [tempdb].[dbo].[TEMP_ID_7]</sql_operation>
      </sql_operations>
    </dsql_operation>
  </dsql_operations>
</dsql_query>
