CREATE TABLE dbo.trips (trip_id BIGINT NOT NULL, rider_id INT NOT NULL, minutes INT)
  WITH (DISTRIBUTION = HASH(trip_id));
CREATE TABLE dbo.riders (rider_id INT NOT NULL, fare VARCHAR(10))
  WITH (DISTRIBUTION = HASH(rider_id));
CREATE TABLE dbo.docks (dock_id INT NOT NULL, district VARCHAR(30))
  WITH (DISTRIBUTION = REPLICATE);
CREATE EXTERNAL TABLE ext.dock_events (dock_id INT, bikes INT)
  WITH (LOCATION = '/dock_events/', DATA_SOURCE = lake, FILE_FORMAT = delimited);
