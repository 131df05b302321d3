vdc      = { cpu = 32, memory = 64, disk = 400 }
balancer = true
workers  = 3
