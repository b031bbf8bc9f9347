-- The measuring point that this state follows: one row.
CREATE TABLE point (
    source TEXT NOT NULL, -- the folder or manifest that it was started on, or 'stdin'
    machine TEXT          -- a digest of the description that its readings were judged by
);

-- What it was started with, and must go on with.
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- A recording and the verdict on it.
CREATE TABLE readings (
    id INTEGER PRIMARY KEY,
    sequence INTEGER NOT NULL UNIQUE, -- its place in the history, from 1
    name TEXT NOT NULL,
    time TEXT,                  -- ISO 8601
    state TEXT NOT NULL,        -- skipped, baseline, normal, warning or alarm
    urgency TEXT,               -- none, watch, plan or now
    health_index REAL,
    steady_index REAL,
    pressure REAL NOT NULL,     -- the index, or the threshold that its findings stand for
    velocity_mm_s REAL,
    zone TEXT,
    trend TEXT,                 -- falling, steady or rising
    next_limit TEXT,
    soonest_days REAL,
    latest_days REAL,
    named TEXT,                 -- the element that this reading alone points to
    suspect TEXT,               -- outer, inner, ball or cage
    reason TEXT,
    episode_first TEXT,         -- the first of the readings in a row that have a finding
    episode_since TEXT,
    episode_worst TEXT,
    episode_worst_since TEXT,
    learnt INTEGER NOT NULL,
    restarted INTEGER NOT NULL,
    unreadable INTEGER NOT NULL,
    skipped INTEGER NOT NULL,   -- how many readings were, up to this one
    delivered INTEGER NOT NULL  -- whether its verdict has been handed over
);
-- So that going on costs no more as the history grows.
CREATE INDEX by_state ON readings (state, sequence);
CREATE INDEX learnt ON readings (sequence) WHERE learnt;
CREATE INDEX restarted ON readings (sequence) WHERE restarted;
CREATE INDEX undelivered ON readings (sequence) WHERE NOT delivered;

CREATE TABLE findings (
    reading INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    position INTEGER NOT NULL,
    fault TEXT NOT NULL,
    shaft TEXT,
    part TEXT,
    channel TEXT NOT NULL,
    urgency TEXT NOT NULL,
    confidence REAL NOT NULL,
    reason TEXT NOT NULL,
    action TEXT NOT NULL,
    lines_hz TEXT NOT NULL, -- a JSON array
    PRIMARY KEY (reading, position)
) WITHOUT ROWID;

-- A channel as it was compared with its baseline. A skipped reading has none.
CREATE TABLE channels (
    reading INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    unit TEXT,          -- of rms and of the levels
    baseline_unit TEXT,
    rate REAL NOT NULL, -- in Hz
    samples INTEGER NOT NULL,
    rpm REAL,
    rms REAL NOT NULL,
    PRIMARY KEY (reading, position)
) WITHOUT ROWID;

-- A channel as it was recorded and repaired.
CREATE TABLE spectra (
    reading INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    unit TEXT,
    rate REAL NOT NULL,
    start REAL NOT NULL,       -- seconds into the recording
    samples INTEGER NOT NULL,
    clipped REAL,
    file_column INTEGER NOT NULL, -- this and the next four are from before the machine file had its say
    file_unit TEXT,
    file_rate REAL,
    file_rpm REAL,
    file_gain REAL NOT NULL,   -- the file's values over these
    scale REAL NOT NULL,       -- these values over those of the bins
    bins BLOB NOT NULL,
    PRIMARY KEY (reading, position)
);

-- What goes with a reading's spectra.
CREATE TABLE conditions (
    reading INTEGER PRIMARY KEY REFERENCES readings ON DELETE CASCADE,
    rpm TEXT NOT NULL, -- a JSON array: empty, one speed, or the speed at even steps from 0 to `seconds`
    seconds REAL NOT NULL,
    bearing TEXT       -- as a manifest gave it
);

-- What tells a reading's file from a later one of its name.
CREATE TABLE files (
    reading INTEGER PRIMARY KEY REFERENCES readings ON DELETE CASCADE,
    name BLOB NOT NULL,          -- as the file system spells it
    bytes INTEGER NOT NULL,
    modified_s INTEGER NOT NULL, -- since 1970
    modified_ns INTEGER NOT NULL,
    digest BLOB                  -- the first 8 bytes of its SHA-256
);

-- What was wrong with a recording.
CREATE TABLE problems (
    reading INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    position INTEGER NOT NULL,
    problem TEXT NOT NULL, -- dead, outliers, glitch, clipped, flat or settling
    repaired INTEGER NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (reading, position)
) WITHOUT ROWID;

-- A quantity in dB, with the parameters that give it its meaning.
CREATE TABLE features (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    band_low REAL,     -- as a share of half the reading's rate
    band_high REAL,
    tolerance REAL,    -- how far slip or drift may move a line, as a share of its frequency
    element TEXT,      -- this and the rest are for the lines at a fault order
    fault_order REAL,  -- over the rate of the machine's first shaft
    tracked INTEGER,   -- whether the signal was resampled by angle
    nameplate_rpm REAL -- the speed, if only the machine file gave it
);

CREATE TABLE feature_values (
    reading INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    position INTEGER NOT NULL, -- of its channel
    feature INTEGER NOT NULL REFERENCES features,
    value REAL NOT NULL,
    PRIMARY KEY (reading, position, feature)
) WITHOUT ROWID;

-- What the first warning showed.
CREATE TABLE evidence (
    reading INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL, -- rise, floor_rise, envelope_low, envelope_high, envelope or fault_frequency
    label TEXT,
    hz REAL,
    db REAL,
    limit_db REAL,
    health_index REAL,
    PRIMARY KEY (reading, position)
) WITHOUT ROWID;
