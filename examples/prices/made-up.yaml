# THESE NUMBERS ARE MADE UP. They are not the prices of Nubes, and only show the format.
# Copy the file, and put in the prices of your own contract. Each is for one month.
format: 1
currency: MADE-UP

prices:
  vdc_cpu: 10
  vdc_memory_gb: 1
  vdc_disk_gb: 0.10
  # Zero if machines are paid for through the quota of their vDC.
  vm_cpu: 0
  vm_memory_gb: 0
  vm_disk_gb: 0
  service_cpu: 20
  service_memory_gb: 2
  service_disk_gb: 0.20
  org_address: 5
  service_address: 5

# Prices for one resource type. `instance` is a fee for each instance, whatever its size.
resources:
  nubes_vc_nsxt:
    instance: 30
  nubes_postgres:
    service_disk_gb: 0.35
