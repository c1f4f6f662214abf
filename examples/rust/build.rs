fn main() {
    pkg_config::probe_library("ndops-c").expect("pkg-config must find an installed ndops");
}
