# shellcheck shell=bash disable=SC2154
# A site's nginx and PHP-FPM. Part of tools/site, whose variables it shares.

write_web_configuration() {
    local run=$1 port=$2
    cat >"$dir/server/fpm.conf" <<CONF
[global]
error_log = "$dir/server/fpm.log"
daemonize = no

[site]
listen = $run/fpm.sock
listen.mode = 0600
pm = ondemand
pm.max_children = 8
catch_workers_output = yes
clear_env = no
CONF
    cat >"$dir/server/nginx.conf" <<CONF
$( ((EUID != 0)) || echo 'user root;')
daemon off;
pid $run/nginx.pid;
events {}
http {
    include /etc/nginx/mime.types;
    access_log off;
    $(printf "%s_temp_path $run/nginx; " client_body fastcgi proxy scgi uwsgi)
    server {
        listen 127.0.0.1:$port;
        root "$dir/web";
        location / {
            try_files \$uri /index.php\$is_args\$args;
        }
        location ~ \.php(/|\$) {
            fastcgi_split_path_info ^(.+?\.php)(|/.*)\$;
            include /etc/nginx/fastcgi_params;
            fastcgi_param HTTP_HOST \$http_host;
            fastcgi_param SCRIPT_FILENAME \$document_root\$fastcgi_script_name;
            fastcgi_param PATH_INFO \$fastcgi_path_info;
            fastcgi_read_timeout 600;
            fastcgi_buffer_size 128k;
            fastcgi_buffers 8 128k;
            fastcgi_pass unix:$run/fpm.sock;
        }
    }
}
CONF
}

accepts_connections() { : <"/dev/tcp/127.0.0.1/$1"; }

start_web() {
    local run port server=$dir/server
    PHP=$SITE_PHP require web
    stop_web
    run=$(runtime_dir "$server")
    port=$(free_port "${SITE_URL##*:}")
    mkdir -p "$server"
    write_web_configuration "$run" "$port"
    start_server "$server/fpm.pid" "$server/fpm.log" env DRUCRON_SITE="$dir" PHP_INI_SCAN_DIR=":$dir/php.d" \
        "$(PHP=$SITE_PHP php_fpm)" --allow-to-run-as-root --fpm-config "$server/fpm.conf"
    start_server "$server/nginx.pid" "$server/nginx.log" nginx -e stderr -c "$server/nginx.conf"
    await_server "$server/fpm.pid" "$server/fpm.log" test -S "$run/fpm.sock"
    await_server "$server/nginx.pid" "$server/nginx.log" accepts_connections "$port"
    SITE_URL=http://127.0.0.1:$port
}

stop_web() {
    stop_server "$dir/server/nginx.pid" TERM
    stop_server "$dir/server/fpm.pid" TERM
    rm -rf "$(runtime_dir "$dir/server")"
}
