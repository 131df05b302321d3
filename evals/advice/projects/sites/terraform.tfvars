sites  = ["blog", "forum", "wiki"]
engine = "9.4.0"
disk   = 40
