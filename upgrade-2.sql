-- Brings the tables of release 1 up to schema.sql, where the extension is used without Drupal.
-- On a Drupal site, the database updates do this.

UPDATE drucron_owner SET announced = NULL;

ALTER TABLE drucron_owner
  CHANGE gate cron_lock SMALLINT NOT NULL DEFAULT 0,
  CHANGE turn fence BIGINT NOT NULL DEFAULT 0,
  ADD job_since BIGINT NOT NULL DEFAULT 0,
  ADD fair SMALLINT NOT NULL DEFAULT 0,
  ADD lock_until BIGINT NOT NULL DEFAULT 0,
  ADD fingerprint VARCHAR(64),
  ADD held_until BIGINT NOT NULL DEFAULT 0,
  ADD newest BIGINT NOT NULL DEFAULT 0,
  ADD UNIQUE KEY job_item (job, announced);

ALTER TABLE drucron_failure
  ADD fingerprint VARCHAR(64) NOT NULL DEFAULT '',
  ADD due BIGINT NOT NULL DEFAULT 0,
  ADD payload LONGBLOB;

UPDATE drucron_failure f
  JOIN queue q ON f.item = CONCAT(q.item_id) AND f.job = CONCAT('queue:', CONVERT(q.name USING utf8mb4)) COLLATE utf8mb4_bin
  SET f.fingerprint = CONCAT(q.created, ':', COALESCE(CRC32(q.data), 0))
  WHERE q.created * 1000 <= f.failed;

CREATE TABLE IF NOT EXISTS drucron_pace (
  job VARCHAR(300) NOT NULL PRIMARY KEY,
  slot BIGINT NOT NULL DEFAULT 0
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC DEFAULT CHARSET = utf8mb4 COLLATE = utf8mb4_bin;
