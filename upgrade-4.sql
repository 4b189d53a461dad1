-- Brings the tables of release 3 up to schema.sql, where the extension is used without Drupal.
-- On a Drupal site, the database updates do this.

CREATE TABLE IF NOT EXISTS drucron_witness (
  id VARCHAR(20) NOT NULL PRIMARY KEY
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;

ALTER TABLE drucron_pace
  ADD streak BIGINT NOT NULL DEFAULT 0,
  ADD rests BIGINT NOT NULL DEFAULT 0,
  ADD suspects BIGINT NOT NULL DEFAULT 0;

ALTER TABLE drucron_owner ADD done BIGINT NOT NULL DEFAULT 0;
