brokers = 3
topics = {
  orders = { partitions = 12, copies = 3 }
  clicks = { partitions = 24, copies = 2 }
}
