-- An index of the PAGE files, which is rebuilt from any file that has changed.
CREATE TABLE IF NOT EXISTS pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    stamp TEXT NOT NULL DEFAULT '',
    scan TEXT NOT NULL DEFAULT '',
    width INTEGER NOT NULL DEFAULT 0,
    height INTEGER NOT NULL DEFAULT 0,
    turn INTEGER NOT NULL DEFAULT 0,
    state TEXT NOT NULL DEFAULT 'new',
    lines INTEGER NOT NULL DEFAULT 0,
    corrected INTEGER NOT NULL DEFAULT 0,
    accuracy REAL,
    problem TEXT
);
CREATE TABLE IF NOT EXISTS lines (
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    id TEXT NOT NULL,
    place INTEGER NOT NULL,
    text TEXT NOT NULL,
    author TEXT NOT NULL,
    machine_text TEXT,
    confidence REAL,
    characters INTEGER NOT NULL,
    is_styled INTEGER NOT NULL,
    keys TEXT NOT NULL,
    PRIMARY KEY (page, id)
);
CREATE INDEX IF NOT EXISTS lines_by_doubt ON lines (author, confidence);
CREATE TABLE IF NOT EXISTS streams (
    page INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    opening TEXT NOT NULL,
    closing TEXT NOT NULL,
    running_length INTEGER NOT NULL,
    letters TEXT NOT NULL,
    keys TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS confusions (
    page INTEGER NOT NULL,
    line TEXT NOT NULL,
    truth TEXT NOT NULL,
    read TEXT NOT NULL,
    edits INTEGER NOT NULL,
    FOREIGN KEY (page, line) REFERENCES lines ON DELETE CASCADE
);
CREATE INDEX IF NOT EXISTS confusions_by_line ON confusions (page, line);

-- What is kept nowhere else. It goes by the page's name, and so outlasts the page.
CREATE TABLE IF NOT EXISTS history (
    id INTEGER PRIMARY KEY,
    page TEXT NOT NULL,
    line TEXT NOT NULL,
    time REAL NOT NULL,
    user TEXT NOT NULL,
    what TEXT NOT NULL,
    before TEXT,
    after TEXT
);
CREATE INDEX IF NOT EXISTS history_by_page ON history (page, line);
CREATE TABLE IF NOT EXISTS versions (
    id INTEGER PRIMARY KEY,
    page TEXT NOT NULL,
    time REAL NOT NULL,
    user TEXT NOT NULL,
    what TEXT NOT NULL,
    history INTEGER NOT NULL,
    content BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS versions_by_page ON versions (page);
CREATE TABLE IF NOT EXISTS proposals (
    page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    line TEXT NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL,
    is_rejected INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (page, line)
);
-- The empty path says that this table was lost, and that all files count as taken.
CREATE TABLE IF NOT EXISTS taken (path TEXT PRIMARY KEY, is_undecided INTEGER NOT NULL DEFAULT 0, page INTEGER);
CREATE TABLE IF NOT EXISTS jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    request TEXT NOT NULL,
    user TEXT NOT NULL,
    time REAL NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting',
    stage TEXT NOT NULL DEFAULT '',
    done INTEGER NOT NULL DEFAULT 0,
    total INTEGER NOT NULL DEFAULT 0,
    result TEXT NOT NULL DEFAULT '{}',
    error TEXT
);
CREATE TABLE IF NOT EXISTS job_items (
    job INTEGER NOT NULL REFERENCES jobs,
    item TEXT NOT NULL,
    problem TEXT,
    PRIMARY KEY (job, item)
);
CREATE TABLE IF NOT EXISTS sample (
    sheet TEXT NOT NULL,
    number INTEGER NOT NULL,
    page TEXT NOT NULL,
    box TEXT NOT NULL,
    text TEXT NOT NULL,
    nearby TEXT NOT NULL,
    answer TEXT,
    PRIMARY KEY (sheet, number)
);
