# These numbers are made up.
format: 1
currency: RUB
prices: {vdc_cpu: 10, vdc_disk_gb: 0.10}
resources:
  nubes_vc_nsxt: {instance: 30}
