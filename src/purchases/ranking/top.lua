-- Reads the best sellers, if the ranking was built whole on this server. A restart or a promotion
-- changes the replication id, and either may have lost scores.
--
-- KEYS   the ranking, the hash of versions, and the mark of the server that it was built on
-- ARGV   how many to read; after a rebuild, the server it began on and how many products it wrote
-- Reply  {'ranked', product ids}, or {'unbuilt', this server}

local server = string.match(redis.call('INFO', 'replication'), 'master_replid:(%x+)') or ''

if ARGV[2] == server and redis.call('HLEN', KEYS[2]) >= tonumber(ARGV[3]) then
  redis.call('SET', KEYS[3], server)
end
if redis.call('GET', KEYS[3]) ~= server then return { 'unbuilt', server } end
return { 'ranked', redis.call('ZRANGE', KEYS[1], 0, ARGV[1] - 1) }
