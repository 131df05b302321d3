output "kubernetes_api_address" {
  value = nubes_k8s_sthutrval_cluster.main.api_address
}

output "ingress_address" {
  value = nubes_k8s_sthutrval_cluster.main.ingress_address
}
