-- Sets products' scores, unless a later reading of Postgres has set them already.
--
-- KEYS   the ranking, and the hash of the version that each score came from
-- ARGV   a JSON list of { productId, units, version }
-- Reply  nothing

for _, product in ipairs(cjson.decode(ARGV[1])) do
  local id = product.productId
  if product.version >= tonumber(redis.call('HGET', KEYS[2], id) or '0') then
    redis.call('HSET', KEYS[2], id, product.version)
    if product.units > 0 then
      redis.call('ZADD', KEYS[1], -product.units, id)
    else
      redis.call('ZREM', KEYS[1], id)
    end
  end
end
