PRAGMA application_id = 1398033988;

CREATE TABLE _clusters (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    source TEXT NOT NULL,
    pipeline TEXT NOT NULL,
    home TEXT NOT NULL,
    digest TEXT NOT NULL,
    metadata JSON NOT NULL
);
CREATE UNIQUE INDEX _clusters_by_name ON _clusters (name, source, home);

CREATE TABLE _documents (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    source TEXT NOT NULL,
    digest TEXT NOT NULL,
    length INTEGER NOT NULL,
    metadata JSON NOT NULL,
    text TEXT
);
CREATE UNIQUE INDEX _documents_by_source ON _documents (source, name);

CREATE TABLE _pieces (
    document_id INTEGER NOT NULL,
    start INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (document_id, start),
    FOREIGN KEY(document_id) REFERENCES _documents (id) ON DELETE CASCADE
);

CREATE TABLE _shapes (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    layer TEXT NOT NULL,
    kind TEXT NOT NULL,
    features JSON NOT NULL,
    packed BOOLEAN NOT NULL,
    in_cluster BOOLEAN NOT NULL,
    "view" TEXT
);

CREATE TABLE _steps (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "key" TEXT NOT NULL,
    pipeline TEXT NOT NULL,
    home TEXT NOT NULL,
    step TEXT NOT NULL,
    processor TEXT NOT NULL,
    version TEXT NOT NULL,
    parameters JSON NOT NULL,
    needs JSON NOT NULL,
    reads JSON NOT NULL,
    writes JSON NOT NULL,
    expensive BOOLEAN NOT NULL
);
CREATE UNIQUE INDEX _steps_by_key ON _steps ("key", home, step);

CREATE TABLE _summaries (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL,
    cluster TEXT NOT NULL,
    pipeline TEXT NOT NULL,
    created TEXT NOT NULL,
    documents INTEGER NOT NULL,
    metadata JSON NOT NULL,
    parameters JSON NOT NULL,
    notices JSON NOT NULL
);
CREATE UNIQUE INDEX _summaries_by_digest ON _summaries (digest);

CREATE TABLE _cluster_results (
    cluster_id INTEGER NOT NULL,
    step_id INTEGER NOT NULL,
    notices JSON NOT NULL,
    PRIMARY KEY (cluster_id, step_id),
    FOREIGN KEY(cluster_id) REFERENCES _clusters (id) ON DELETE CASCADE,
    FOREIGN KEY(step_id) REFERENCES _steps (id)
);

CREATE TABLE _failures (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER,
    cluster_id INTEGER,
    home TEXT,
    source TEXT NOT NULL,
    document TEXT,
    step TEXT,
    cause TEXT NOT NULL,
    FOREIGN KEY(document_id) REFERENCES _documents (id) ON DELETE CASCADE,
    FOREIGN KEY(cluster_id) REFERENCES _clusters (id) ON DELETE CASCADE
);
CREATE INDEX _failures_by_document ON _failures (document_id);
CREATE INDEX _failures_by_cluster ON _failures (cluster_id);

CREATE TABLE _members (
    cluster_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    document_id INTEGER NOT NULL,
    PRIMARY KEY (cluster_id, position),
    FOREIGN KEY(cluster_id) REFERENCES _clusters (id) ON DELETE CASCADE,
    FOREIGN KEY(document_id) REFERENCES _documents (id) ON DELETE CASCADE
);
CREATE INDEX _members_by_document ON _members (document_id);

CREATE TABLE _parts (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    document_id INTEGER,
    cluster_id INTEGER,
    position INTEGER,
    step_id INTEGER,
    shape_id INTEGER NOT NULL,
    size INTEGER NOT NULL,
    data BLOB NOT NULL,
    FOREIGN KEY(document_id) REFERENCES _documents (id) ON DELETE CASCADE,
    FOREIGN KEY(cluster_id) REFERENCES _clusters (id) ON DELETE CASCADE,
    FOREIGN KEY(step_id) REFERENCES _steps (id),
    FOREIGN KEY(shape_id) REFERENCES _shapes (id)
);
CREATE INDEX _parts_by_cluster ON _parts (cluster_id, step_id) WHERE cluster_id IS NOT NULL;
CREATE INDEX _parts_by_document ON _parts (document_id, cluster_id, step_id);
CREATE INDEX _parts_by_shape ON _parts (shape_id, document_id);

CREATE TABLE _summary_sentences (
    summary_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    sentence JSON NOT NULL,
    PRIMARY KEY (summary_id, position),
    FOREIGN KEY(summary_id) REFERENCES _summaries (id) ON DELETE CASCADE
);

CREATE TABLE _summary_sources (
    summary_id INTEGER NOT NULL,
    source TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (summary_id, source, name),
    FOREIGN KEY(summary_id) REFERENCES _summaries (id) ON DELETE CASCADE
) WITHOUT ROWID;

CREATE VIRTUAL TABLE _terms USING fts5(
    terms, content='', detail=none, columnsize=0, tokenize=ascii
);

CREATE TABLE _upkeep (
    stale_parts INTEGER NOT NULL
);
INSERT INTO _upkeep VALUES (0);

CREATE VIEW documents AS
SELECT id AS number, name AS document, source, json_extract(metadata, '$.title') AS title,
    json_extract(metadata, '$.date') AS date, metadata, length,
    coalesce(text, (
        SELECT group_concat(text, '')
        FROM (SELECT text FROM _pieces WHERE document_id = d.id ORDER BY start)
    )) AS text
FROM _documents d;

CREATE VIEW clusters AS
SELECT id AS number, name AS cluster, source, pipeline, metadata FROM _clusters;

CREATE VIEW cluster_members AS
SELECT c.id AS number, c.name AS cluster, c.pipeline, m.position, d.name AS document, d.source
FROM _members m JOIN _clusters c ON c.id = m.cluster_id JOIN _documents d ON d.id = m.document_id;

CREATE VIEW summary_sentences AS
SELECT summary_id, position, json_extract(sentence, '$.text') AS text,
    json_extract(sentence, '$.document') AS document, json_extract(sentence, '$.source') AS source,
    json_extract(sentence, '$.start') AS start, json_extract(sentence, '$.end') AS "end",
    json_extract(sentence, '$.score') AS score, json_extract(sentence, '$.features') AS features
FROM _summary_sentences;

CREATE VIEW summaries AS
SELECT id AS summary_id, cluster, pipeline, created, documents, metadata, parameters,
    coalesce((
        SELECT group_concat(text, char(10))
        FROM (SELECT text FROM summary_sentences WHERE summary_id = s.id ORDER BY position)
    ), '') AS summary
FROM _summaries s;

CREATE VIEW layers AS
SELECT h.layer, h."view", h.kind, h.features, s.pipeline, s.step, s.processor, s.version,
    s.parameters, count(p.document_id) AS documents, sum(p.size) AS "rows"
FROM _parts p JOIN _shapes h ON h.id = p.shape_id LEFT JOIN _steps s ON s.id = p.step_id
GROUP BY p.shape_id, p.step_id;

CREATE VIEW failures AS
SELECT source, document, step, cause FROM _failures;
