CREATE TABLE _pipelines (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    home TEXT NOT NULL
);
CREATE UNIQUE INDEX _pipelines_by_home ON _pipelines (home);
INSERT INTO _pipelines (name, home)
SELECT max(pipeline), home
FROM (SELECT pipeline, home FROM _steps UNION SELECT pipeline, home FROM _clusters) GROUP BY home;

CREATE TABLE _pointers (
    document_id INTEGER NOT NULL,
    cluster_id INTEGER NOT NULL,
    pipeline_id INTEGER NOT NULL,
    turn INTEGER NOT NULL,
    steps TEXT NOT NULL,
    parts TEXT NOT NULL,
    applied TEXT,
    corrected TEXT,
    PRIMARY KEY (document_id, cluster_id, pipeline_id),
    FOREIGN KEY(document_id) REFERENCES _documents (id) ON DELETE CASCADE
) WITHOUT ROWID;

ALTER TABLE _documents ADD COLUMN fingerprint INTEGER NOT NULL DEFAULT 0;
ALTER TABLE _documents ADD COLUMN file_length INTEGER NOT NULL DEFAULT 0;
ALTER TABLE _documents ADD COLUMN has_left BOOLEAN NOT NULL DEFAULT 0;
CREATE INDEX _documents_by_fingerprint ON _documents (fingerprint);

ALTER TABLE _parts ADD COLUMN shown BOOLEAN NOT NULL DEFAULT 1;
ALTER TABLE _parts ADD COLUMN corrected BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE _shapes ADD COLUMN pipeline_view TEXT;
ALTER TABLE _clusters DROP COLUMN digest;
DROP INDEX _summaries_by_digest;
ALTER TABLE _summaries DROP COLUMN digest;
CREATE INDEX _summaries_by_cluster ON _summaries (cluster);

CREATE TABLE _revisions (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    source TEXT NOT NULL,
    file_length INTEGER NOT NULL,
    metadata JSON NOT NULL
);
CREATE INDEX _revisions_by_source ON _revisions (source, name);

DROP TABLE _summary_sources;
CREATE TABLE _summary_revisions (
    revision_id INTEGER NOT NULL,
    summary_id INTEGER NOT NULL,
    PRIMARY KEY (revision_id, summary_id),
    FOREIGN KEY(revision_id) REFERENCES _revisions (id) ON DELETE CASCADE,
    FOREIGN KEY(summary_id) REFERENCES _summaries (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX _summary_revisions_by_summary ON _summary_revisions (summary_id);

CREATE TABLE _paid (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    step_id INTEGER NOT NULL,
    cluster INTEGER,
    identity TEXT NOT NULL,
    subject INTEGER NOT NULL,
    input TEXT NOT NULL,
    notices JSON NOT NULL,
    FOREIGN KEY(step_id) REFERENCES _steps (id)
);
CREATE INDEX _paid_by_subject ON _paid (subject);
CREATE INDEX _paid_by_cluster ON _paid (cluster) WHERE cluster IS NOT NULL;

CREATE TABLE _paid_parts (
    paid_id INTEGER NOT NULL,
    part_id INTEGER NOT NULL,
    position INTEGER,
    PRIMARY KEY (paid_id, part_id),
    FOREIGN KEY(paid_id) REFERENCES _paid (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX _paid_parts_by_part ON _paid_parts (part_id);

CREATE TABLE _paid_revisions (
    revision_id INTEGER NOT NULL,
    paid_id INTEGER NOT NULL,
    PRIMARY KEY (revision_id, paid_id),
    FOREIGN KEY(revision_id) REFERENCES _revisions (id) ON DELETE CASCADE,
    FOREIGN KEY(paid_id) REFERENCES _paid (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX _paid_revisions_by_paid ON _paid_revisions (paid_id);

CREATE TABLE _answers (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "key" TEXT NOT NULL,
    revision_id INTEGER NOT NULL,
    identity TEXT NOT NULL,
    answer JSON NOT NULL,
    FOREIGN KEY(revision_id) REFERENCES _revisions (id) ON DELETE CASCADE
);
CREATE INDEX _answers_by_key ON _answers ("key");
CREATE UNIQUE INDEX _answers_by_revision ON _answers (revision_id, identity, "key");

CREATE TABLE _corrections (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER NOT NULL,
    layer TEXT NOT NULL,
    action TEXT NOT NULL,
    author TEXT NOT NULL,
    created TEXT NOT NULL,
    undone TEXT,
    shift INTEGER,
    details JSON NOT NULL,
    FOREIGN KEY(document_id) REFERENCES _documents (id) ON DELETE CASCADE
);
CREATE INDEX _corrections_by_document ON _corrections (document_id);
CREATE INDEX _corrections_by_layer ON _corrections (layer);

DROP TABLE _upkeep;
CREATE TABLE _upkeep (
    catalogue INTEGER NOT NULL,
    deleted_parts INTEGER NOT NULL,
    is_index_stale BOOLEAN NOT NULL,
    folder TEXT
);
INSERT INTO _upkeep VALUES (0, 0, 0, NULL);

DROP VIEW layers;
CREATE VIEW layers AS
SELECT h.layer, h."view", h.kind, h.features, s.pipeline, s.step, s.processor, s.version,
    s.parameters, count(p.document_id) AS documents, sum(p.size) AS "rows"
FROM _parts p JOIN _shapes h ON h.id = p.shape_id LEFT JOIN _steps s ON s.id = p.step_id
WHERE p.shown GROUP BY p.shape_id, p.step_id;
