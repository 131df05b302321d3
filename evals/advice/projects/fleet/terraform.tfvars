machines = {
  gate   = { cpu = 2, ram = 4, public = true }
  worker = { cpu = 4, ram = 8 }
}
