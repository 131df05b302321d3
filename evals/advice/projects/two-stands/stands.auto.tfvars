stands = {
  dev  = { cpu = 16, services = 3 }
  prod = { cpu = 36, services = 4 }
}
