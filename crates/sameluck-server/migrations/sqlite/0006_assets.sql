-- The files of page games. A version's stored code names its files by their hashes, so versions share
-- the files that they have in common.
CREATE TABLE assets (
    hash TEXT PRIMARY KEY,
    content BLOB NOT NULL
) STRICT;
