postgres = {
  release = "16"
  disk    = 50
}
