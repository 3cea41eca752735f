weir_test(server_test HEADERS grpc LINKS weir_master OpenSSL::SSL)
