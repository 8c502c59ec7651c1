-- Takes a sale out of Redis. UNLINK frees its memory off the main thread.
--
-- KEYS   meta, held, byBuyer, pending
-- ARGV   'if_settled' to leave a sale that has pending wins, or 'always'
-- Reply  nothing

if ARGV[1] == 'always' or redis.call('EXISTS', KEYS[4]) == 0 then
  redis.call('UNLINK', unpack(KEYS))
end
